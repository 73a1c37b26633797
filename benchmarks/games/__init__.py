"""The example games beside OpenSpiel's."""
