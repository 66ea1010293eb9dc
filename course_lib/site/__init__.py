"""The lessons as notes and slides: a folder of pages that needs no kernel and no network."""

QUIZ = "application/vnd.course.quiz+json"  # the media type in which a kernel describes one
