"""The owner's view of the site's processes and jobs."""
