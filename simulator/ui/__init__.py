"""The Panel app: chapters compose views, and views draw the session's frame."""
