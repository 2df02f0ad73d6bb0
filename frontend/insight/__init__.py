"""The dashboard, the corpus browser, a conversation's page and the audit."""
