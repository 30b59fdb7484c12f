mode: single
