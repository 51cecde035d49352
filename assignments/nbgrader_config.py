"""Connects nbgrader to marking/. Put your own settings in settings.py, not here."""

import sys
from pathlib import Path

if (here := str(Path(__file__).parent)) not in sys.path:
    sys.path.insert(0, here)

try:
    from marking import autograding, collecting, exporting, feedback, loading, releasing
except Exception as error:  # nbgrader would go on without this file, and so without confinement
    raise SystemExit(f"The course's marking code cannot be loaded: {error!r}") from error

c = get_config()  # noqa: F821 (nbgrader provides it)

c.CourseDirectory.course_id = "l2s-teach"
c.IncludeHeaderFooter.footer = "source/footer.ipynb"

# A question and its marking guide share a read-only cell, and the marks go to the answer's cell.
# The release drops the guide, and autograding puts it back for the marker to read.
c.ClearMarkScheme.enforce_metadata = False

c.GenerateAssignment.preprocessors = releasing.STEPS
c.ZipCollectApp.extractor_plugin = collecting.PlatformZips
c.ZipCollectApp.force = True  # this clears only what an interrupted run had unpacked
c.Autograde.exporter_class = autograding.ChangedSubmissions
c.GenerateFeedback.exporter_class = feedback.FinalFeedback
c.ExportApp.plugin_class = exporting.FinalMarks

# Keep in view the warnings that name a student. nbgrader's own code would bury them.
c.ZipCollectApp.log_level = "WARN"

c.merge(loading.read_settings(Path(here, "settings.py")))
