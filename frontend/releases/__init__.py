"""The Data pages: imports, releases and names for augmentation."""
