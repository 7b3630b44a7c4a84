//! Each promise of the sandbox, tried by a small program on files and listeners that the test sets up.

use std::net::TcpListener;

use crate::submissions::{rows, with_solver};

const HEADERS: &str = "#include <arpa/inet.h>\n#include <fcntl.h>\n#include <signal.h>\n#include <stdlib.h>\n#include <sys/stat.h>\n#include <unistd.h>\n";

/// Each program solves the problem only if what it tries is refused.
#[test]
fn a_class_can_reach_nothing_but_its_own_folder() {
    let (folder, solver) = with_solver();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (top, port) =
        (folder.path("").display().to_string(), listener.local_addr().unwrap().port());
    let reads = |path: &str| format!(r#"open("{top}/{path}", O_RDONLY) >= 0"#);
    let tries = [
        ("answers", reads("d/1.out")),
        ("chmod", format!(r#"chmod("{top}/home/secret", 0644) == 0"#)),
        ("classmate", reads("class/answers.c")),
        ("environment", r#"getenv("SECRET") != 0"#.to_owned()),
        ("home", reads("home/secret")),
        ("link", format!(r#"symlink("{top}/home/secret", "link") == 0"#)),
        (
            "network",
            format!(
                "connect(socket(AF_INET, SOCK_STREAM, 0), (void *)&(struct sockaddr_in){{AF_INET, htons({port}), {{htonl(INADDR_LOOPBACK)}}}}, 16) == 0"
            ),
        ),
        ("signal", "kill(getppid(), 0) == 0".to_owned()),
        ("write", format!(r#"open("{top}/written", O_WRONLY | O_CREAT, 0644) >= 0"#)),
    ];
    for (name, succeeds) in &tries {
        let own = r#"fopen("scratch", "w") && fopen("/dev/stdin", "r")"#;
        folder.write(
            &format!("class/{name}.c"),
            format!(
                "{HEADERS}{solver}int main(void) {{ return ({succeeds}) || !({own}) || solve(); }}"
            ),
        );
    }
    folder.write("home/secret", "int secret;");
    let judge = |flag: &str| {
        folder.shell(&format!(
            "HOME=$PWD/home SECRET=1 fieldsweep judge d class --json --fail-fast {flag}"
        ))
    };
    let confined = judge("--sandbox");
    if confined.err.contains("there can be no sandbox here") {
        judge("").says("there is no sandbox");
        return;
    }
    confined.ok();
    judge("").ok();
    assert!(!folder.path("written").exists());
    // Without the sandbox, every one of them succeeds.
    assert!(
        rows(&judge("--no-sandbox").exits(1).json(), "passed")
            .iter()
            .all(|row| row.ends_with("runtime error|0"))
    );

    let (marker, start) = (
        folder.path("marker").display().to_string(),
        format!("{HEADERS}{solver}int main(void) {{"),
    );
    folder.write(
        "more/include.c",
        format!("#include \"{top}/home/secret\"\n{start} return solve(); }}"),
    );
    folder.write("more/many-files.c", format!("{start} for (int i = 0;; i++) {{ char name[20]; sprintf(name, \"%d\", i); close(creat(name, 0644)); }} }}"));
    folder.write(
        "more/many-processes.c",
        format!("{start} for (int i = 0; i < 600 && fork(); i++); sleep(9); }}"),
    );
    folder.write("more/outlives.c", format!(r#"{start} if (!fork()) {{ setsid(); execl("/bin/sh", "{marker}", "-c", "sleep 9; :", NULL); }} return solve(); }}"#));
    let report =
        folder.run("judge d more --json --fail-fast --time-limit 8 --memory 2GiB").exits(1).json();
    let verdicts: Vec<_> =
        report["programs"].as_array().unwrap().iter().map(|row| &row["verdict"]).collect();
    assert_eq!(verdicts, ["compile error", "output limit exceeded", "runtime error", "accepted"]);
    let commands = std::fs::read_dir("/proc")
        .unwrap()
        .flatten()
        .filter_map(|process| std::fs::read(process.path().join("cmdline")).ok());
    assert_eq!(commands.filter(|command| command.starts_with(marker.as_bytes())).count(), 0);
}

#[test]
fn a_compiler_is_found_past_a_file_of_its_name_that_is_not_executable() {
    let (folder, solver) = with_solver();
    folder.write("class/a.c", solver + "int main(void) { return solve(); }");
    folder.write("notes/own-cc", "This is no program.");
    folder.write("tools/bin/own-cc", "#!/bin/sh\nexec cc \"$@\"\n");
    folder.shell("chmod +x tools/bin/own-cc").ok();

    let environment = "PATH=$PWD/notes:$PWD/tools/bin:$PATH CC=own-cc";
    folder.shell(&format!("{environment} fieldsweep judge d class")).exits(0);
}
