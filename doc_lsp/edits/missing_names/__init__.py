"""Adding the undocumented objects to the pages, for `coverage --fix` and the editor. It only adds text."""
