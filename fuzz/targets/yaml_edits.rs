//! Any text as the options of a module's DOCUMENTATION, and as its RETURN.

#![no_main]

const FILE: &str = r#"
DOCUMENTATION = """
module: sample
options:INPUT
"""
RETURN = r'''INPUT'''
from ansible.module_utils.basic import AnsibleModule
def main():
    AnsibleModule(argument_spec=dict(
        name=dict(type="str", required=True, aliases=["id"]),
        state=dict(default="on", choices=["on", "it's \"off\"", "a: b"]),
        disks=dict(type="list", elements="dict", options=dict(size=dict(type="int", default=1))),
    ))
if __name__ == "__main__":
    main()
"#;

libfuzzer_sys::fuzz_target!(|input: &str| doclint_fuzz::check_and_fix_within(FILE, input));
