"""The tabs, of which only those that suit the data and the method are offered."""

from PySide6.QtWidgets import QTabWidget

from bioclust_gui.gui.state.change_detector import ChangeDetector
from bioclust_gui.gui.state.document import Document
from bioclust_gui.gui.state.scanner import Scanner
from bioclust_gui.gui.views.choose import Choose
from bioclust_gui.gui.views.compare import Compare
from bioclust_gui.gui.views.convergence import Convergence
from bioclust_gui.gui.views.heat_map import HeatMapView
from bioclust_gui.gui.views.profiles import ProfileView
from bioclust_gui.gui.views.rows import Rows
from bioclust_gui.gui.widgets.icons import icon_button
from bioclust_gui.gui.widgets.plain import tip


class Tabs(QTabWidget):
    def __init__(self, document: Document, scanner: Scanner) -> None:
        super().__init__(documentMode=True)
        self._document = document
        self._opened = ChangeDetector()
        self.convergence = Convergence(document)
        self.choose = Choose(document, scanner)
        self.profiles = ProfileView(document)
        self.heat_map = HeatMapView(document)
        self.compare = Compare(document)
        self.rows = Rows(document)
        self.views = (
            self.convergence,
            self.choose,
            self.profiles,
            self.heat_map,
            self.compare,
            self.rows,
        )
        for view in self.views:
            self.setTabToolTip(self.addTab(view, view.title), tip(view.help))
        self.enlarge = icon_button("grow", "Give the tabs more room, or less again.")
        self.enlarge.setCheckable(True)
        self.setCornerWidget(self.enlarge)
        document.changed.connect(self._follow)

    def _follow(self) -> None:
        applies = [view.applies() for view in self.views]
        dataset = self._document.dataset
        if self._opened.differs(dataset and dataset.table, applies):
            for index, visible in enumerate(applies):
                self.setTabVisible(index, visible)
            self.setCurrentIndex(applies.index(True))
