"""Views turn a frame into a picture or a piece of HTML. They do no learning arithmetic."""
