"""The lessons as notes and slides: a folder of pages that needs no kernel and no network."""

# The media types in which a lesson's kernel describes a quiz, and an explorer after each question.
QUIZ = "application/vnd.course.quiz+json"
STILLS = "application/vnd.course.stills+json"
