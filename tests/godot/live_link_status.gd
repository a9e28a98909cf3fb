@tool
extends Node
## An autoload that prints the state of the live link in its first frame.


func _process(_delta):
	var link = get_tree().root.find_child("TdmLink", true, false)
	if link:
		print("link: ", link.status_text())
		set_process(false)
