"""The files of a release: data, card, manifest and archive. Nothing here imports Django."""
