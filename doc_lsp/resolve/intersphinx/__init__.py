"""The inventories of other projects' documentation."""
