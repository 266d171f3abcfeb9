"""The widget that holds charts side by side."""

from collections.abc import Sequence

import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGraphicsScene

from bioclust_gui.gui.charts.caption import Caption
from bioclust_gui.gui.charts.chart import Chart
from bioclust_gui.gui.charts.theme import Theme


class Panels(list[Chart]):
    """Charts that always stand side by side, over one caption."""

    def __init__(self, charts: Sequence[Chart], caption: str) -> None:
        super().__init__(charts)
        self.caption = caption


class ChartRow(pg.GraphicsView):
    def __init__(self) -> None:
        super().__init__()
        self.charts: Sequence[Chart] = ()
        # The index would keep pointers to items whose bounds change with the view.
        self.scene().setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAcceptDrops(False)  # a dropped file is for the window
        self.setMinimumHeight(110)

    def show_charts(self, charts: Sequence[Chart], theme: Theme) -> None:
        across = (
            (len(charts) + 1) // 2
            if theme.on_paper and not isinstance(charts, Panels)
            else len(charts)
        )
        page, earlier = pg.GraphicsLayout(), self.centralWidget
        page.setContentsMargins(4, 4, 4, 2)
        for index, chart in enumerate(charts):
            chart.setPreferredSize(100, 100)
            page.addItem(chart, index // across, index % across)
        if isinstance(charts, Panels):
            caption = Caption(theme)
            caption.setFont(charts[0].font())
            caption.say("panels", charts.caption)
            page.addItem(caption, 1, 0, colspan=across)
        for chart in self.charts:  # their data may be gone before they are
            chart.view.blockSignals(True)
        self.setBackground(theme.ground)
        self.setCentralItem(page)
        self.charts = charts
        earlier.deleteLater()
