"""Every write of this app. Only the worker and the training process ever load a model."""
