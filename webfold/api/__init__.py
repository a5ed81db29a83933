"""webfold as a Python library. Its names are imported from `webfold` itself."""
