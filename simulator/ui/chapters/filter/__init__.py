"""The Filter chapter's own views."""
