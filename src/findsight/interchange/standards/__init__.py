"""The standards of archives and libraries, each read into and written from `Record`."""
