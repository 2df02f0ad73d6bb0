"""The pages of reviewers, and those on which a researcher sees quality."""
