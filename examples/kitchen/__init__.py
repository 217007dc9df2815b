"""A small library to try doc-lsp on."""

from kitchen.appliances import Appliance, Kettle
from kitchen.recipes import brew, steep

__all__ = ["Appliance", "Kettle", "brew", "steep"]
