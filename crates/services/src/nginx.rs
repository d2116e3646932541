use crate::daemon::{Daemon, output_of, program};
use std::path::PathBuf;

const AROUND: &str = "
    daemon off; master_process off; pid FOLDER/pid; error_log stderr notice; events {}
    http {
        client_body_temp_path FOLDER/body; proxy_temp_path FOLDER/proxy;
        fastcgi_temp_path FOLDER/fastcgi; uwsgi_temp_path FOLDER/uwsgi; scgi_temp_path FOLDER/scgi;
        access_log off;
        SITE
    }";
const START: &str = r#"
    sed "s|FOLDER|$FOLDER|g; s|PORT|$2|g" template >nginx.conf
    exec "$1" -e stderr -p "$FOLDER" -c nginx.conf"#;
const CERTIFY: &str = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 \
    -keyout privkey.pem -out fullchain.pem -subj /CN=localhost \
    -addext subjectAltName=DNS:localhost,IP:127.0.0.1 -addext basicConstraints=critical,CA:FALSE";

/// nginx, with a certificate of its own making in `fullchain.pem` and `privkey.pem`.
pub struct Nginx(Daemon);

impl Nginx {
    /// `site` goes in the `http` block, with `FOLDER` and `PORT` filled in.
    pub fn start(site: &str) -> Self {
        // It has bound its ports by the time that it says this.
        let mut daemon = Daemon::new("getrlimit", "KILL");
        output_of(daemon.command(program("openssl", [])).args(CERTIFY.split_whitespace()));
        std::fs::write(daemon.folder().join("template"), AROUND.replace("SITE", site))
            .expect("a temporary file");
        let nginx = program("nginx", ["/usr/sbin".into()]).display().to_string();
        daemon.arguments = ["/bin/sh", "-c", START, "sh", &nginx].map(String::from).into();
        daemon.start_on_a_free_port();
        Self(daemon)
    }

    pub fn port(&self) -> u16 {
        self.0.port
    }

    pub fn file(&self, name: &str) -> PathBuf {
        self.0.folder().join(name)
    }
}
