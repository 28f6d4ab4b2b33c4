package view

// HandedBack puts into words the result that a child run gives its parent.
func (v *View) HandedBack(_ Scene, result string) string { return result }
