"""This folder's settings, for `course` and for nbgrader alike."""

c = get_config()  # noqa: F821

# nbgrader misreads a folder whose path holds one of these.
if set("?%[") & set(__file__):
    from course_lib.alias import use_alias

    use_alias(c, __file__)

# nbgrader's own commands, and the formgrader's buttons, go through the same stages as `course`.
c.GenerateAssignment.preprocessors = ["course_lib.authoring.hooks.Release"]
c.Autograde.exporter_class = "course_lib.grading.hooks.Autograde"
c.Autograde.sanitize_preprocessors = []
c.Autograde.autograde_preprocessors = ["course_lib.grading.hooks.Grade"]
c.ExportApp.plugin_class = "course_lib.grading.export_plugin.SettledMarks"
c.ExchangeFactory.release_feedback = "course_lib.grading.exchange.ReleaseFeedback"
c.GenerateFeedback.preprocessors = []
c.GenerateFeedback.exporter_class = "course_lib.grading.hooks.Feedback"

# What one hand-in may use, for example:
# c.Limits.cell_seconds = 60
# c.Limits.memory_mb = 4096

# The zone of the times in Moodle's worksheet, which due dates need:
# c.Classroom.timezone = "Europe/Paris"

# Final marks, from the closed assignments:
# c.Term.weights = {"tp5-evaluation": 2}  # any other weighs 1
# c.Term.drop_lowest = 1
# c.Term.scale = 20  # by default 100, and 20 in the French edition

# Late work costs nothing unless you say so:
# c.LateSubmissionPlugin.penalty_method = "zero"
