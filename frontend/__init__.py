"""Every page, template, script and style sheet, in one package for each area."""
