extends Node
## A real server on loopback, which ends with this node. Its files are in the project's folder.

const ADMIN_TOKEN := "a-token-for-tests-of-the-godot-sdk"

var port: int
var url: String
## Empty for the starter world.
var world := ""

var _folder := ProjectSettings.globalize_path("res://.godot/server-%d" % randi())
var _process_id := -1


## What the server's program prints for these arguments.
static func run(arguments: PackedStringArray) -> String:
	var output := []
	OS.execute(OS.get_environment("TRUETICK_BIN"), arguments, output)
	return output[0]


## [param source] is a template's name, or a folder of the project.
func _init(parent: Node, source: String = "") -> void:
	var probe := TCPServer.new()
	probe.listen(0, "127.0.0.1")
	port = probe.get_local_port()
	probe.stop()
	url = "http://127.0.0.1:%d" % port
	if source.begins_with("res://"):
		world = ProjectSettings.globalize_path(source)
	elif source:
		world = _folder + "-world"
		run(["new", world, "--template", source])
	parent.add_child(self)


func _exit_tree() -> void:
	kill()


func start() -> void:
	var arguments := ["serve", world] if world else ["serve"]
	arguments += ["--listen", "127.0.0.1:%d" % port, "--life-listen", "off", "--data", _folder]
	arguments += ["--admin-token", ADMIN_TOKEN, "--log-level", "error"]
	_process_id = OS.create_process(OS.get_environment("TRUETICK_BIN"), arguments)
	for _attempt: int in 600:
		if await Truetick.Http.new(self, null).send(url + "/health"):
			return
		await get_tree().create_timer(0.05).timeout


func kill() -> void:
	if _process_id > 0:
		OS.kill(_process_id)
	_process_id = -1


func administer(route: String, body: Dictionary = {}) -> bool:
	var http := Truetick.Http.new(self, null)
	return await http.send(url + "/api/admin/" + route, JSON.stringify(body), ADMIN_TOKEN)
