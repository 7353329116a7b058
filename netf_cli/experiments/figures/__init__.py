"""The figures and the page of `netf reproduce`."""
