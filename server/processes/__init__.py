"""The three processes of a running Enref, and the supervisor that `enref serve` is."""
