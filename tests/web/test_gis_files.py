"""Fields as GeoTIFFs and routes as GeoJSON, by every road."""

import io
import json

import numpy as np
import pytest
import rasterio.warp
from click.testing import CliRunner

from gridroute import Board
from gridroute.cli import main
from gridroute.jobs.runner import Runner
from gridroute.runtime.settings import Settings
from tests.support.maps import raster

COSTS = [[1, 2, 3, 1], [1, -9, -9, 1], [4, 1, -9, 2]]
PLACES = {
    "UTM": ("EPSG:32633", (30.1, 0, 512345.678, 0, -30.1, 4180000.123)),
    "feet": ("EPSG:2263", (3.3, 0, 987654.321, 0, -3.3, 201234.567)),
    "oblong feet": ("EPSG:2263", (3, 0, 987654.321, 0, -7, 201234.567)),
    "nearly square": ("EPSG:32633", (10, 0, 5e5, 0, -10.04, 5e6)),
    "turned": ("EPSG:32633", (6, 8, 5e5, 8, -6, 5e6)),
    "rows from the south": ("EPSG:32633", (10, 0, 5e5, 0, 10, 5e6)),
    "degrees": ("EPSG:4326", (1 / 3600, 0, 7.1, 0, -1 / 3600, 66.3)),
    "unlisted": ("+proj=laea +lat_0=47 +lon_0=8 +ellps=GRS80", (25, 0, 1234.5, 0, -25, -678.9)),
}
GROUND = {"preset": "least-cost-path"}


def stored(client, crs, transform, numbers=COSTS):
    data = raster(numbers, crs, transform, no_data=-9)
    return {"board_id": client.post("/v1/boards?cell_values=weights", data=data).json["board_id"], **GROUND}


def read_back(content):
    with rasterio.MemoryFile(content) as file, file.open() as tiff:
        return tiff.read(masked=True).tolist(), tiff.crs, tuple(tiff.transform)[:6]


@pytest.mark.parametrize("name", PLACES)
def test_a_geotiff_lies_exactly_over_its_input(client, name):
    body = stored(client, *PLACES[name]) | {
        "starts": [[0, 0], [2, 3]],
        "include": ["nearest"],
        "max_cost": 60,
    }
    dense, reply = (client.post("/v1/field", json=body | {"format": each}) for each in ("dense", "geotiff"))
    assert reply.content_type == "image/tiff"
    _, *place = read_back(raster(COSTS, *PLACES[name]))
    assert read_back(reply.data) == ([dense.json["costs"], dense.json["nearest"]], *place)


def test_a_geotiff_of_a_board_that_is_no_raster_has_its_placement_if_any(client):
    body = {"board": ["..", ".#"], "format": "geotiff"}
    assert read_back(client.post("/v1/field", json=body).data)[:2] == ([[[0, 1], [1, None]]], None)
    reply = client.post("/v1/field", json=body | {"resolution": 2, "origin": [10, 20, np.pi / 2]})
    assert read_back(reply.data)[2] == pytest.approx((0, 2, 6, 2, 0, 20))


@pytest.mark.parametrize("name", PLACES)
def test_geojson_is_the_route_in_longitude_and_latitude(client, name):
    (crs, transform), body = PLACES[name], stored(client, *PLACES[name])
    reply = client.post("/v1/solve", json=body | {"include": ["geojson"]}).json
    xs, ys = rasterio.transform.xy(rasterio.Affine(*transform), *np.transpose(reply["path"]))
    expected, feature = np.transpose(rasterio.warp.transform(crs, "EPSG:4326", xs, ys)), reply["geojson"]
    assert (feature["type"], feature["geometry"]["type"]) == ("Feature", "LineString")
    np.testing.assert_allclose(feature["geometry"]["coordinates"], expected, rtol=0, atol=1e-9)
    assert feature["properties"]["cost"] == reply["cost"]


def test_geojson_keeps_its_standard_at_the_edges(client):
    body = stored(client, "EPSG:4326", (1, 0, 178, 0, -1, 1)) | {
        "include": ["geojson"],
        "path_format": "none",
    }
    queries = [{"goal": [0, 3]}, {"goal": [0, 0]}, {"goal": [1, 1]}]
    results = client.post("/v1/batch", json=body | {"queries": queries}).json["results"]
    west, east = [[178.5, 0.5], [179.5, 0.5], [180, 0.5]], [[-180, 0.5], [-179.5, 0.5], [-178.5, 0.5]]
    assert [result["geojson"]["geometry"] for result in results] == [
        {"type": "MultiLineString", "coordinates": [west, east]},
        {"type": "LineString", "coordinates": [[178.5, 0.5]] * 2},
        None,
    ]


def test_geojson_needs_a_crs(client):
    problem = client.post("/v1/solve", json={"board": [".."], "resolution": 1, "include": ["geojson"]}).json
    assert (problem["code"], problem["errors"][0]["pointer"]) == ("invalid-request", "/include")


@pytest.mark.parametrize("format", ["npy", "geotiff"])
def test_a_job_gives_the_file_that_the_route_would(make_client, format):
    client, headers = make_client(api_keys="ann:a-key, bob:b-key"), {"Authorization": "Bearer b-key"}
    client.environ_base["HTTP_AUTHORIZATION"] = "Bearer a-key"
    body = stored(client, *PLACES["degrees"], np.random.default_rng(1).uniform(1, 9, (300, 300)))
    job = client.post("/v1/jobs", json={"kind": "field", "request": (body := body | {"format": format})})
    assert "queued" in client.get(job.location + "/file").json["detail"]
    jobs = client.application.service.backend.jobs
    Runner(jobs, Settings(), lambda: False).run(jobs.claim(job.json["job_id"], "worker"))
    result, direct = client.get(job.location).json["result"], client.post("/v1/field", json=body)
    reply = client.get(result["href"])
    assert (reply.data, reply.content_type) == (direct.data, direct.content_type)
    assert (result["format"], result["bytes"]) == (format, len(direct.data))
    assert client.get(result["href"], headers=headers).status_code == 404


def test_python_and_the_command_line_write_the_same_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in.tif").write_bytes(data := raster(COSTS, *PLACES["feet"], no_data=-9))
    board = Board.open(io.BytesIO(data), cell_values="weights")
    for command in ("field -o out.TIF", "solve -o out.geojson"):
        arguments = f"{command} in.tif --cell-values weights --preset least-cost-path"
        assert CliRunner().invoke(main, arguments).exit_code == 0
    assert (tmp_path / "out.TIF").read_bytes() == board.field(**GROUND).to_geotiff()
    assert (
        json.loads((tmp_path / "out.geojson").read_text())
        == board.solve(**GROUND, include=["geojson"]).geojson
    )
    assert CliRunner().invoke(main, "field in.tif --cell-values weights -o in.tif").exit_code == 2
    assert (tmp_path / "in.tif").read_bytes() == data
