"""The review page and the JSON routes of `ontokeep serve`."""
