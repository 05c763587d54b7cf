import shlex

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from faultrank_extractor.languages.clang.flags import safe_flags
from faultrank_extractor.languages.clang.words import split_command, split_for_windows


def kept(command, directory="/build", file="/src/a.cc"):
    *arguments, language = safe_flags(split_command(command), str(directory), file).arguments
    assert language == "-xc++"
    return arguments


@pytest.mark.parametrize(
    "flags",
    [
        "-fplugin=evil.so -fpass-plugin=evil.so -fplugin-arg-evil-x",
        "-Xclang -load -Xclang evil.so -Xclang -add-plugin -Xclang evil",
        "-Xclang=-load -Xpreprocessor -load -Wp,-MD,deps.d",
        "--config evil.cfg --config=evil.cfg --config-user-dir=/x -specs=evil -B/evil",
        "-MD -MF deps.d -MJ entry.json -o a.o -save-temps -ftime-trace --serialize-diagnostics d",
        "-fmodules -fmodules-cache-path=cache -fmodule-file=a.pcm -fprebuilt-module-path=.",
        "-include-pch a.pch -Xclang -include-pch -Xclang a.pch -ivfsoverlay overlay.yaml",
        "-x cuda --offload-arch=native -wrapper evil -mllvm -load=evil.so",
        "-o -DVALUE -Xlinker -Ivalue -MF -DVALUE -I",
        "-Werror -Wall -g @missing.rsp",
    ],
)
def test_flags_that_act_are_dropped(flags):
    assert kept(f"ccache c++ {flags}") == []


def test_a_value_cannot_become_a_flag():
    assert kept("c++ -D -fplugin=x -I -fplugin=x -include -load") == [
        "-D-fplugin=x",
        "-I/build/-fplugin=x",
    ]


def test_meaning_is_kept_and_paths_become_absolute():
    command = (
        "env A=1 sccache g++ -std=c++20 -D 'A=\"b c\"' -UB -Iinc -isystem /opt/x -Wp,-DC -mavx2"
    )
    assert kept(command) == [
        "-std=c++20",
        '-DA="b c"',
        "-UB",
        "-I/build/inc",
        "-isystem/opt/x",
        "-DC",
        "-mavx2",
    ]


@pytest.mark.parametrize(
    ("long", "short"),
    [
        ("--std c++20 --std=c++17 --stdlib libc++", "-std=c++20 -std=c++17 -stdlib=libc++"),
        ("--include-directory=a --include-directory b", "-Ia -Ib"),
        ("--include-directory-after=a --sysroot /s", "-idirafter a --sysroot=/s"),
        ("--define-macro=A=1 --undefine-macro B", "-DA=1 -UB"),
        ("--include=a.h --include b.h --imacros=c.h", "-include a.h -include b.h -imacros c.h"),
        ("-target arm-none-eabi", "--target=arm-none-eabi"),
    ],
)
def test_long_names_mean_what_short_ones_do(long, short):
    assert kept(f"c++ {long}") == kept(f"c++ {short}") != []


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_response_file_may_have_a_byte_order_mark(tmp_path, encoding):
    (tmp_path / "a.rsp").write_text("-DA\r\n-Inaïve", encoding)
    assert kept("c++ @a.rsp", tmp_path) == ["-DA", f"-I{tmp_path}/naïve"]


def test_response_files_pass_the_same_list_and_may_be_circular(tmp_path):
    (tmp_path / "a.rsp").write_text("-DA\n-fplugin=evil.so @a.rsp")
    assert set(kept("c++ @a.rsp", tmp_path)) == {"-DA"}


def test_clang_cl_flags_are_translated():
    command = (
        "clang-cl.exe /nologo /DA /I inc -external:I/opt /std:c++17 /Foa.obj /clang:-fplugin=x"
    )
    assert kept(command) == [
        "--target=x86_64-pc-windows-msvc",
        "-fms-extensions",
        "-D_ALLOW_COMPILER_AND_STL_VERSION_MISMATCH",
        "-DA",
        "-I/build/inc",
        "-isystem/opt",
        "-std=c++17",
    ]


@pytest.mark.parametrize(
    ("command", "language"), [("cc", "-xc"), ("ccache g++-12", "-xc++"), ("cc -x c++", "-xc++")]
)
def test_the_compiler_decides_the_language_of_a_c_file(command, language):
    assert safe_flags(command.split(), "/", "/a.c").arguments == [language]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.text("a \"'\\$=", min_size=1)))
def test_splitting_undoes_a_shells_quoting(words):
    assert split_command(shlex.join(words)) == words


def test_windows_keeps_backslashes():
    command = r'C:\bin\cl.exe /I"C:\My Files\\" /DA=\"b\"'
    assert split_for_windows(command) == [r"C:\bin\cl.exe", "/IC:\\My Files\\", '/DA="b"']
