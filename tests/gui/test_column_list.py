import pytest
from PySide6.QtCore import QPoint, Qt

from bioclust_gui.gui.widgets.column_list import ColumnList


def test_filter_all_and_range(qtbot):
    names, edits = tuple(f"gene{number}" for number in range(20_000)), []
    columns = ColumnList()
    qtbot.addWidget(columns)
    columns.edited.connect(edits.append)
    columns.offer(names, names)
    with qtbot.waitExposed(columns):
        columns.show()
    columns.none.click()
    qtbot.waitUntil(lambda: columns.view.indexAt(QPoint(9, 9)).isValid())
    for row, held in ((1, Qt.KeyboardModifier.NoModifier), (4, Qt.KeyboardModifier.ShiftModifier)):
        place = columns.view.visualRect(columns.view.model().index(row)).center()
        qtbot.mouseClick(columns.view.viewport(), Qt.MouseButton.LeftButton, held, place)
    assert edits[-1] == names[1:5]
    qtbot.keyClicks(columns.filter, "E1999")
    columns.all.click()
    assert edits[-1] == (*names[1:5], "gene1999", *names[19990:])


LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def columns(qtbot):
    """A list of a to e without c, whose edits come back to it as they do from the document."""
    found, names = ColumnList(), tuple("abcde")
    qtbot.addWidget(found)
    found.edits = []
    found.edited.connect(lambda ticked: found.edits.append("".join(ticked)))
    found.edited.connect(lambda ticked: found.offer(names, ticked))
    found.offer(names, "abde")
    with qtbot.waitExposed(found):
        found.show()
    qtbot.waitUntil(lambda: found.view.indexAt(QPoint(9, 9)).isValid())
    return found


def shown(columns):
    model = columns.view.model()
    return [model.index(row).data() for row in range(model.rowCount())]


def middle(columns, row):
    return columns.view.visualRect(columns.view.model().index(row)).center()


def drag(qtbot, columns, source, target):
    viewport = columns.view.viewport()
    qtbot.mousePress(viewport, LEFT, pos=middle(columns, source))
    qtbot.mouseMove(viewport, middle(columns, target))
    qtbot.mouseRelease(viewport, LEFT, pos=middle(columns, target))


def test_only_a_left_click_on_one_name_ticks(qtbot, columns):
    viewport = columns.view.viewport()
    qtbot.mousePress(viewport, LEFT, pos=middle(columns, 0))
    qtbot.mouseRelease(viewport, LEFT, pos=middle(columns, 1))
    qtbot.mouseClick(viewport, Qt.MouseButton.MiddleButton, pos=middle(columns, 1))
    assert columns.edits == []
    qtbot.mouseClick(viewport, LEFT, pos=middle(columns, 1))
    assert columns.edits == ["ade"]


def test_dragging_and_keys_move_a_name(qtbot, columns):
    drag(qtbot, columns, 0, 3)
    assert (shown(columns), columns.edits) == (list("bcdae"), ["bdae"])
    drag(qtbot, columns, 4, 0)
    for key in (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_Down):
        qtbot.keyClick(columns.view, key, Qt.KeyboardModifier.ControlModifier)
    assert (shown(columns), columns.edits) == (list("bceda"), ["bdae", "ebda", "beda"])


def test_offered_order_is_shown_and_ticks_move_nothing(columns):
    columns.offer(tuple("abcde"), "edba")
    assert shown(columns) == list("edcba")
    columns.offer(tuple("abcde"), set("abde"))
    columns.tick("d", False)
    columns.tick("c", True)
    assert (shown(columns), columns.edits) == (list("edcba"), ["eba", "ecba"])
    columns.view.actions()[1].trigger()
    assert (shown(columns), columns.edits[-1]) == (list("abcde"), "abce")


@pytest.mark.parametrize(
    "order",
    [
        ("-10", "−7", "-5", "0.25", "0.5", "+1", "2 h", "10h", "Blank"),
        ("t_-5", "t_0", "t_10"),
        ("day-2", "Day-10", "s1_r2", "s1_r10", "s2_r1"),
    ],
)
def test_sorting_by_name(qtbot, order):
    columns, edits = ColumnList(), []
    qtbot.addWidget(columns)
    columns.edited.connect(edits.append)
    columns.offer(order[::-1], order[::-1])
    columns.sort_by_name()
    assert edits == [order]
