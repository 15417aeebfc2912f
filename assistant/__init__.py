"""A question to ranked answers with evidence."""
