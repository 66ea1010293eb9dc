"""The server answers its own page alone."""

import psutil
from marking_page import Server


def test_it_needs_its_token_its_own_origin_and_its_own_host(course):
    with Server(course) as server:
        token = {"Authorization": f"token {server.token}"}
        (listening,) = psutil.Process(server.process.pid).net_connections()
        assert listening.laddr.ip == "127.0.0.1"
        assert server.request(f"/?token={server.token}")[0] == 200
        assert server.request("/overview", {}, **token, Origin=server.origin)[0] == 200
        refused = [
            server.request("/"),
            server.request("/?token=%C3%A9"),
            server.request(f"/?token={server.token}", Host="example.org"),
            server.request("/overview", {}),
            server.request(f"/overview?token={server.token}", {}),
            server.request("/overview", {}, **token, Origin="http://example.org"),
            server.request("/overview", {}, **token, Origin="null"),
        ]
        assert {status for status, _ in refused} == {403}
        assert server.request("/mark", {"question": 3}, **token)[0] == 400
        assert server.request("/answer", {"question": "x", "refs": ["y"]}, **token)[0] == 409
        assert server.request("/_read", {}, **token)[0] == 404
    assert server.process.returncode == 0 and "Traceback" not in server.said
