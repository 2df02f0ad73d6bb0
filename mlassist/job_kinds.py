"""The names of this app's background jobs."""

SUGGEST = "suggest"
REFRESH = "refresh suggestions"
TRAIN = "train"
AUDIT = "find disagreements"
PLAYGROUND = "playground"
