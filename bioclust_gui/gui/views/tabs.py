"""The large views and the small tabs. Only those that suit the data and the method are offered."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QTabWidget

from bioclust_gui.gui.canvas.canvas import Canvas
from bioclust_gui.gui.state.change_detector import ChangeDetector
from bioclust_gui.gui.state.document import Document
from bioclust_gui.gui.state.scanner import Scanner
from bioclust_gui.gui.views.choose import Choose
from bioclust_gui.gui.views.compare import Compare
from bioclust_gui.gui.views.convergence import Convergence
from bioclust_gui.gui.views.dot_plot import DotPlotView
from bioclust_gui.gui.views.frequencies import FrequencyView
from bioclust_gui.gui.views.heat_map import HeatMapView
from bioclust_gui.gui.views.profiles import ProfileView
from bioclust_gui.gui.views.rows import Rows
from bioclust_gui.gui.views.tree import TreeView
from bioclust_gui.gui.views.view import ChartView, View
from bioclust_gui.gui.widgets.icons import icon_button
from bioclust_gui.gui.widgets.plain import tip

UNLIMITED = 2**24 - 1  # Qt's largest size


class _Offered(QTabWidget):
    def __init__(self, document: Document) -> None:
        super().__init__(documentMode=True)
        self.views: tuple[View, ...] = ()
        self._document = document
        self._opened, self._applies = ChangeDetector(), ChangeDetector()

    def _offer(self, *views: View) -> None:
        self.views = views
        for view in views:
            self.setTabToolTip(self.addTab(view, view.title), tip(view.help))
        self._document.changed.connect(self._follow)

    def _follow(self) -> None:
        applies = [view.applies() for view in self.views]
        opened, changed = (
            self._opened.differs(self._document.opened),
            self._applies.differs(applies),
        )
        if opened or changed:
            stays = not opened and self._stays(applies)
            for view, visible in zip(self.views, applies, strict=True):
                self.setTabVisible(self.indexOf(view), visible)
            if not stays:
                self.setCurrentIndex(next(filter(self.isTabVisible, range(self.count()))))

    def _stays(self, applies: list[bool]) -> bool:
        """Whether the view on show remains so when others come or go."""
        return False


class Views(_Offered):
    """What takes the middle of the window."""

    def __init__(self, document: Document, scanner: Scanner, canvas: Canvas) -> None:
        super().__init__(document)
        self.plot = canvas
        self.heat_map = HeatMapView(document)
        self.tree = TreeView(document, scanner)
        self.profiles = ProfileView(document)
        self.dot_plot = DotPlotView(document)
        self.frequencies = FrequencyView(document)
        self.setTabToolTip(self.addTab(canvas, "Plot"), tip("Each row as a point."))
        self._offer(self.heat_map, self.tree, self.profiles, self.dot_plot, self.frequencies)

    @property
    def shown(self) -> Canvas | ChartView:
        view = self.currentWidget()
        assert isinstance(view, Canvas | ChartView)
        return view

    def _stays(self, applies: list[bool]) -> bool:
        return self.shown is self.plot or applies[self.currentIndex() - 1]


class Tabs(_Offered):
    """What stands under it."""

    refolded = Signal()

    def __init__(self, document: Document, scanner: Scanner) -> None:
        super().__init__(document)
        self._scanner = scanner
        self.folded = False
        self.convergence = Convergence(document)
        self.choose = Choose(document, scanner)
        self.compare = Compare(document)
        self.rows = Rows(document)
        self._offer(self.convergence, self.choose, self.compare, self.rows)
        self.enlarge = icon_button("grow", "Give the tabs more room, or less again.")
        self.enlarge.setCheckable(True)
        self.setCornerWidget(self.enlarge)
        for wanted in (self.tabBarClicked, self.currentChanged, self.enlarge.toggled):
            wanted.connect(lambda: self.fold(False))

    def fold(self, folded: bool) -> None:
        """Leave only the tabs' names, until one is clicked."""
        if folded != self.folded:
            self.folded = folded
            self.setMaximumHeight(self.tabBar().sizeHint().height() if folded else UNLIMITED)
            self.refolded.emit()

    def _stays(self, applies: list[bool]) -> bool:
        """Automatic's pictures stay at hand while one after another is tried."""
        return self.currentWidget() is self.choose and len(self._scanner.options) > 1
