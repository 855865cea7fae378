"""Run nbval under the conditions in which the lessons were saved."""

from IPython.core.displayhook import DisplayHook
from nbval.plugin import IPyNbCell

from svm_course.cli.refresh import prepare_kernels
from svm_course.cli.tidy import lasting_outputs


def pytest_sessionstart(session):
    if session.config.getoption("nbval") or session.config.getoption("nbval_lax"):
        prepare_kernels()


def pytest_itemcollected(item):
    if not (isinstance(item, IPyNbCell) and item.config.getoption("nbval")):
        return
    # Whether a progress bar shows depends on the clock; nbval's sanitizer cannot drop an output.
    compare = item.compare_outputs
    item.compare_outputs = lambda live, saved: compare(lasting_outputs(live), saved)
    # IPython looks for a closing semicolon in its history, which nbval turns off.
    if item.cell.source.strip() and DisplayHook.semicolon_at_end_of_expression(item.cell.source):
        item.cell.source += "\npass"
