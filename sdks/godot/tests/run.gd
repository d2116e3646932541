extends SceneTree
## Runs each test_ method of each *_test.gd here. Arguments after -- pick files by name.

const Suite := preload("suite.gd")


func _initialize() -> void:
	Engine.max_fps = 120
	await process_frame
	var wanted := OS.get_cmdline_user_args()
	var failures := 0
	var count := 0
	for file: String in DirAccess.get_files_at("res://tests"):
		if (
			not file.ends_with("_test.gd")
			or (wanted and file.trim_suffix("_test.gd") not in wanted)
		):
			continue
		var script: GDScript = load("res://tests/" + file)
		if not script or not script.can_instantiate():
			failures += 1
			continue
		for method: Dictionary in script.get_script_method_list():
			if method["name"].begins_with("test_"):
				var suite: Suite = script.new()
				root.add_child(suite)
				await suite.call(method["name"])
				var has_passed := suite.checks > 0 and suite.failures == 0
				print("ok    " if has_passed else "FAILED ", file, " ", method["name"])
				failures += int(not has_passed)
				count += 1
				await process_frame
				suite.free()
	print("%d tests, %d failed" % [count, failures])
	quit(1 if failures > 0 or count == 0 else 0)
