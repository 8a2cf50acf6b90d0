"""Random graph models."""

from graphprops.models.base import Model
from graphprops.models.blocks import BlockModel, ErdosRenyi
from graphprops.models.chung_lu import CappedWarning, ChungLu
from graphprops.models.fixed_degrees import FixedDegrees
from graphprops.models.geometric import Geometric
from graphprops.models.growth import BarabasiAlbert, NewmanWatts

#: The package's own models: `study` knows them by name, and their source keys their cached samples.
BUILT_IN = ErdosRenyi, BlockModel, ChungLu, FixedDegrees, Geometric, NewmanWatts, BarabasiAlbert
__all__ = [
    "BarabasiAlbert",
    "BlockModel",
    "CappedWarning",
    "ChungLu",
    "ErdosRenyi",
    "FixedDegrees",
    "Geometric",
    "Model",
    "NewmanWatts",
]
