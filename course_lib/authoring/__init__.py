"""What an exercise is, and how a course is checked and released."""

from course_lib.authoring.definitions import (
    Case,
    Choice,
    Number,
    Steps,
    TrueFalse,
    exercise,
    quiz,
    recap,
    record,
)
from course_lib.kit.cases import Accuracy, Between, Formula, OneOf, Raises, Seed, Uniform

__all__ = [
    "Accuracy",
    "Between",
    "Case",
    "Choice",
    "Formula",
    "Number",
    "OneOf",
    "Raises",
    "Seed",
    "Steps",
    "TrueFalse",
    "Uniform",
    "exercise",
    "quiz",
    "recap",
    "record",
]
