extends Node
## Ends TLS in front of a server on loopback, with a certificate of its own.

var url: String
var certificate: X509Certificate

var _key: CryptoKey
var _listener := TCPServer.new()
var _server_port: int
## Each is the client's TLS stream and the server's TCP stream.
var _pairs: Array[Array] = []


func _init(server_port: int) -> void:
	_server_port = server_port
	_key = Crypto.new().generate_rsa(2048)
	var subject := "CN=localhost,O=test,C=XX"
	certificate = Crypto.new().generate_self_signed_certificate(
		_key, subject, "20200101000000", "20990101000000"
	)
	_listener.listen(0, "127.0.0.1")
	url = "wss://127.0.0.1:%d" % _listener.get_local_port()


func _process(_delta: float) -> void:
	while _listener.is_connection_available():
		var pair := [StreamPeerTLS.new(), StreamPeerTCP.new()]
		pair[0].accept_stream(_listener.take_connection(), TLSOptions.server(_key, certificate))
		pair[1].connect_to_host("127.0.0.1", _server_port)
		_pairs.append(pair)
	for pair: Array in _pairs.duplicate():
		var client: StreamPeerTLS = pair[0]
		var server: StreamPeerTCP = pair[1]
		client.poll()
		server.poll()
		if client.get_status() not in [client.STATUS_HANDSHAKING, client.STATUS_CONNECTED]:
			_pairs.erase(pair)
		elif client.get_status() == client.STATUS_CONNECTED:
			if server.get_status() == server.STATUS_CONNECTED:
				_pass_on(client, server)
				_pass_on(server, client)


## A little at a time, since a write blocks and its reader is in this same thread.
static func _pass_on(from: StreamPeer, to: StreamPeer) -> void:
	var count := mini(from.get_available_bytes(), 16384)
	if count > 0:
		to.put_data(from.get_data(count)[1])
