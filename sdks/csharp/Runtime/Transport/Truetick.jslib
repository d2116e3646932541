// The browser's side of WebGLTransport.cs.
var TruetickLibrary = {
  $truetick: { count: 0, links: {} },

  TruetickOpen: function (url, protocols) {
    // The state is 0 while it connects, 1 while it is open, and then the close code.
    var link = { state: 0, reason: "", queue: [], socket: null };
    var offered = UTF8ToString(protocols);
    truetick.links[++truetick.count] = link;
    link.end = function (code, reason) {
      if (link.state > 1) return;
      link.state = code;
      link.reason = reason;
      if (link.socket) link.socket.close(1000);
    };
    try {
      link.socket = new WebSocket(UTF8ToString(url), offered ? offered.split(",") : []);
    } catch (error) {
      link.end(1006, String(error));
      return truetick.count;
    }
    link.socket.binaryType = "arraybuffer";
    link.socket.onopen = function () {
      link.state = 1;
    };
    link.socket.onclose = function (event) {
      link.end(event.code, event.reason);
    };
    link.socket.onmessage = function (event) {
      // A hidden tab gets messages, but no frames in which to read them.
      if (link.queue.length >= 4096) link.end(1006, "Poll was not called for too long");
      if (link.state === 1) link.queue.push(new Uint8Array(event.data));
    };
    return truetick.count;
  },

  TruetickState: function (id) {
    return truetick.links[id].state;
  },

  TruetickReason: function (id, buffer, capacity) {
    var bytes = new TextEncoder().encode(truetick.links[id].reason).subarray(0, capacity);
    HEAPU8.set(bytes, buffer);
    return bytes.length;
  },

  // -1 if there is none. One that does not fit is given as empty, which the codec refuses.
  TruetickReceive: function (id, buffer, capacity) {
    var message = truetick.links[id].queue.shift();
    if (!message) return -1;
    if (message.length > capacity) return 0;
    HEAPU8.set(message, buffer);
    return message.length;
  },

  TruetickSend: function (id, message, length) {
    truetick.links[id].socket.send(HEAPU8.slice(message, message + length));
  },

  TruetickClose: function (id) {
    truetick.links[id].end(1000, "");
    delete truetick.links[id];
  },

  // The status 0 means that no answer came, and the text then says why.
  TruetickFetch__deps: ["malloc", "free"],
  TruetickFetch: function (id, url, json, token, done) {
    var request = { cache: "no-cache", headers: {}, signal: AbortSignal.timeout(60000) };
    if (UTF8ToString(token)) request.headers.Authorization = "Bearer " + UTF8ToString(token);
    if (UTF8ToString(json)) {
      request.method = "POST";
      request.body = UTF8ToString(json);
      request.headers["Content-Type"] = "application/json";
    }
    fetch(UTF8ToString(url), request)
      .then(function (response) {
        return response.text().then(function (text) {
          return [response.status, text];
        });
      })
      .catch(function (error) {
        return [0, String(error)];
      })
      .then(function (answer) {
        var bytes = new TextEncoder().encode(answer[1]);
        var body = _malloc(bytes.length + 1);
        HEAPU8.set(bytes, body);
        {{{ makeDynCall("viiii", "done") }}}(id, answer[0], body, bytes.length);
        _free(body);
      });
  },
};

autoAddDeps(TruetickLibrary, "$truetick");
mergeInto(LibraryManager.library, TruetickLibrary);
