"""What every chapter has. Header buttons appear in this order."""

from simulator.ui.feature import Feature
from simulator.ui.features.commands import Commands
from simulator.ui.features.compare import Compare
from simulator.ui.features.cursor import Cursor
from simulator.ui.features.data import DataDialog
from simulator.ui.features.display import Display
from simulator.ui.features.embed import Embed
from simulator.ui.features.exports import Exports
from simulator.ui.features.lessons import Lessons
from simulator.ui.features.my_work import MyWork
from simulator.ui.features.points_table import PointsTable
from simulator.ui.features.predict import Predict
from simulator.ui.features.share import Share
from simulator.ui.features.table_import import TableImport
from simulator.ui.features.trials import Trials

FEATURES: tuple[type[Feature], ...] = (
    *(Commands, DataDialog, TableImport, PointsTable, Predict, Compare, Trials),
    *(Lessons, MyWork, Share, Exports, Embed, Display, Cursor),
)
