"""ESRI ASCII grids, GeoTIFFs and NumPy files."""

import gzip
import io
import math
import socket
import struct
import sys

import numpy as np
import pytest
import rasterio
import tifffile

import gridroute
from gridroute import Board
from gridroute.formats import ascii_grid as ascii_reader
from gridroute.model.limits import Limits
from gridroute.model.placement import Placement
from tests.support.maps import ascii_grid, codes, drawn, geotiff, inline, npy, picture, read, refusal

COSTS = [[2, 5, 3], [4, -1, 7]]
PLACE = Placement(10, (100, 200, 0))


def costs(*files, **options):
    return read(*files, cell_values="weights", **{"legend": {"-1": "wall"}} | options)


@pytest.mark.parametrize(
    "text",
    [
        ascii_grid(COSTS),
        ascii_grid(COSTS).upper(),
        ascii_grid(COSTS).replace("\n", " "),
        ascii_grid(COSTS).replace(" ", "\n"),
        ascii_grid(COSTS).replace(" ", "\t"),
        "cellsize 10\nnrows 2\nyllcenter 205\nxllcenter 105\nncols 3\n2 5\n3 4\n-1 7",
        ascii_grid([["2,0", 5, "3e0"], COSTS[1]], cellsize=None, dx="10,0", dy=10),
    ],
)
@pytest.mark.parametrize("run_characters", [2, ascii_reader.RUN_CHARACTERS])
def test_an_ascii_grid_takes_its_shape_and_place_from_its_header(text, run_characters, monkeypatch):
    monkeypatch.setattr(ascii_reader, "RUN_CHARACTERS", run_characters)
    reading = costs(text)
    assert (reading.format, codes(reading)) == ("ascii-grid", [])
    for board in (
        reading.board,
        *(inline(each, "weights", {"-1": "wall"}) for each in (text, text.splitlines())),
    ):
        assert (drawn(board), board.placement) == (["...", ".#."], PLACE)
        assert board.weights.tolist() == [[2, 5, 3], [4, 1, 7]]


@pytest.mark.parametrize(
    ("declared", "cell"),
    [
        (None, -9999),
        (-9999, "-9999.0"),
        (99, 99),
        (0, 0),
        ("nan", "-nan"),
        (None, "NaN"),
        ("NA", "NA"),
        ("9999.8999999999996362", "9999.900390625"),
        ("-0.100000001490116", "-0.1"),
        ("1e+20", "1.0000000200408773e+20"),
        ("-inf", "-inf"),
        ("-1.#IND", "-1.#IND"),
        ("3.40282e+38", "3.4028234663852886e+38"),
    ],
)
def test_an_ascii_grids_no_data_is_solid(declared, cell):
    assert drawn(costs(ascii_grid([[3, cell, -1]], NODATA_value=declared)).board) == [".@#"]


def test_the_legend_comes_before_no_data():
    assert drawn(costs(ascii_grid([[3, -9999]]), legend={"-9999": "wall"}).board) == [".#"]


def test_the_legend_names_a_rounded_no_data_value_as_the_header_does():
    text = ascii_grid([[9999.900390625, 9999.91]], NODATA_value=9999.9)
    assert drawn(costs(text, legend={"9999.9": "wall"}).board) == ["#."]


def test_a_raster_with_no_open_cell_waits_to_be_told_what_its_numbers_mean():
    text = ascii_grid([[0, 1]], NODATA_value=0)
    assert "cell_values=walkable" in refusal(read, text).detail
    assert drawn(read(text, cell_values="walkable").board) == ["@."]
    assert drawn(read(text, cell_values="walls").board) == ["@#"]


@pytest.mark.parametrize("data", [ascii_grid([[2, -0.5]]), geotiff(np.array([[2, -0.5]]))], ids=range(2))
def test_a_negative_number_is_a_wall_only_if_the_legend_says_so(data):
    assert "column 1: -0.5 is negative" in refusal(costs, data).detail
    assert drawn(costs(data, legend={"-0.5": "wall"}).board) == [".#"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (ascii_grid(COSTS) + "9", "but 7 follow"),
        (ascii_grid(COSTS, nrows=3), "but 6 follow"),
        (ascii_grid(COSTS, nrows=-2), "starts with"),
        (ascii_grid(COSTS, NCOLS=3), "twice"),
        (ascii_grid(COSTS, cellsize="ten"), "cellsize is 'ten'"),
        (ascii_grid(COSTS, zone=32), "'zone'"),
        (ascii_grid([[1, 1], [1, "1_0"]]), "Row 1, column 1"),
        ("Survey of the valley\n" + ascii_grid(COSTS), "nothing above"),
        (ascii_grid(COSTS).replace("  ", ",").replace(" ", ","), "only blanks"),
    ],
)
def test_a_faulty_ascii_grid_is_refused_and_never_read_as_a_table(text, words):
    assert words in refusal(costs, text).detail


def transformed(*numbers):
    return geotiff(np.array(COSTS), scale=None, tags=[(34264, "d", 16, (*numbers, *[0] * 7, 1))])


@pytest.mark.parametrize(
    "data",
    [
        geotiff(np.array(COSTS), tie=(0, 0, 100, 220)),
        geotiff(np.array(COSTS), tie=(2, 1, 120, 210)),
        geotiff(np.array(COSTS), tie=(0, 0, 105, 215), keys=[(1024, 1), (1025, 2)]),
        transformed(10, 0, 0, 100, 0, -10, 0, 220),
    ],
    ids=range(4),
)
def test_a_geotiff_is_placed_by_its_bottom_left_corner(data):
    reading = costs(data)
    assert (reading.format, reading.board.placement[:2], codes(reading)) == ("geotiff", PLACE[:2], [])


def in_system(code, **options):
    return geotiff(np.array(COSTS), keys=[(1024, 1), (3072, code)], **options)


@pytest.mark.parametrize(
    "data",
    [
        ascii_grid(COSTS, cellsize=None, dx=10, dy=10.06),
        geotiff(np.array(COSTS), scale=(10, 20)),
        geotiff(np.array(COSTS), tie=(0, 0, 10, 50), keys=[(1024, 2)]),
        geotiff(np.array(COSTS), tie=(0, 0, 10, 50), keys=[(1024, 2), (2048, 4326)]),
        in_system(3857, tie=(0, 0, 0, 8.4e6)),
        transformed(10, 0.5, 0, 100, 0, -10, 0, 220),
    ],
    ids=range(6),
)
def test_a_raster_whose_cells_are_no_squares_is_distorted_unless_it_is_given_a_resolution(data):
    assert costs(data).board.distortion
    board = costs(data, resolution=2.0).board
    assert (board.cell_side, board.crs, board.distortion) == (2, None, None)
    assert "`resolution`" in refusal(costs, data, origin=(0, 0, 0), code="invalid-request").detail


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (ascii_grid(COSTS, yllcorner=None), "missing"),
        (geotiff(np.array(COSTS), keys=[(1024, 2), (2048, 4326)]), "off the globe"),
    ],
    ids=range(2),
)
def test_a_raster_that_cannot_be_placed_waits_for_a_resolution(data, words):
    assert words in refusal(costs, data).detail
    board = costs(data, resolution=2.0).board
    assert (board.placement, board.crs) == (Placement(2, (0, 0, 0)), None)


def test_cells_that_are_nearly_square_are_square():
    board = costs(ascii_grid(COSTS, cellsize=None, dx=10, dy=10.04)).board
    assert (board.cell_side, board.distortion) == (pytest.approx(10.02), None)


def test_a_turned_raster_has_a_yaw():
    placement = costs(transformed(6, 8, 0, 100, 8, -6, 0, 220)).board.placement
    assert placement == Placement(10, pytest.approx((116, 208, math.atan2(8, 6))))


def test_feet_become_metres_and_the_board_keeps_its_crs(client):
    data, foot = in_system(2263, tie=(0, 0, 980_000, 200_020)), 1200 / 3937
    stored = client.post('/v1/boards?cell_values=weights&legend={"-1":"wall"}', data=data).json
    read_back = client.get(f"/v1/boards/{stored['board_id']}").json
    assert read_back["crs"] == "EPSG:2263"
    assert [read_back["resolution"], *read_back["origin"]] == pytest.approx(
        [10 * foot, 980_000 * foot, 200_000 * foot, 0]
    )


AUX_XML = """<PAMDataset><SRS>EPSG:32633</SRS><PAMRasterBand band="1">
<NoDataValue>5</NoDataValue><Scale>2</Scale></PAMRasterBand></PAMDataset>"""
MASK = geotiff(np.array([[255, 255, 0], [255, 255, 255]], "u1"), scale=None)


def test_a_rasters_sidecar_files_are_read_when_sent_and_from_its_folder(tmp_path):
    files = [
        ("cost.tif.aux.xml", AUX_XML.encode()),
        ("cost.tif", geotiff(np.abs(COSTS), scale=None)),
        ("cost.tfw", b"10\r\n0\r\n0\r\n-10\r\n105\r\n215\r\n"),
        ("cost.tif.msk", MASK),
        ("cost.tif.ovr", b"never read"),
    ]
    board = costs(*files).board
    assert (drawn(board), board.placement[:2], board.crs) == ([".@@", "..."], PLACE[:2], "EPSG:32633")
    assert board.weights.tolist() == [[4, 1, 1], [8, 2, 14]]
    for name, data in files:
        (tmp_path / name).write_bytes(data)
    opened = Board.open(tmp_path / "cost.tif", cell_values="weights")
    assert (opened.open_cells, opened.origin, opened.crs) == (4, PLACE[1], "EPSG:32633")


@pytest.mark.parametrize(
    "sidecar", [("cost.tfw", "ten\n"), ("cost.tif.aux.xml", "<PAMDataset><No"), ("cost.prj", "?")]
)
def test_a_damaged_sidecar_file_is_not_passed_over(sidecar):
    assert (
        sidecar[0][-3:] in refusal(costs, ("cost.tif", geotiff(np.array(COSTS), scale=None)), sidecar).detail
    )


def test_an_ascii_grid_takes_its_crs_from_its_prj_file_gzipped_or_not(tmp_path):
    text = ascii_grid([[0, 1]], xllcorner=980_000, yllcorner=200_000)
    (tmp_path / "site.asc.gz").write_bytes(gzip.compress(text.encode()))
    (tmp_path / "site.prj").write_text(rasterio.CRS.from_epsg(2263).to_wkt(version="WKT1_ESRI"))
    board = Board.open(tmp_path / "site.asc.gz")
    assert (board.resolution, board.crs) == (pytest.approx(3.048006), "EPSG:2263")


def test_a_gzipped_file_is_held_to_the_limit_on_a_body():
    data = gzip.compress(b"0" * 1000)
    assert read(data, limits=Limits(max_body_bytes=1000)).board.cols == 1000
    refusal(read, data, limits=Limits(max_body_bytes=999), code="too-large")
    assert "cut short" in refusal(read, data[:-6]).detail


def test_without_rasterio_the_refusal_gives_the_install_line(monkeypatch):
    monkeypatch.setitem(sys.modules, "rasterio.warp", None)
    assert (
        "pip install 'gridroute[gis]'" in refusal(costs, geotiff(np.array(COSTS)), code="unsupported").detail
    )
    assert costs(ascii_grid(COSTS)).board.placement == PLACE


def with_grid(name):
    return rasterio.CRS.from_string("+proj=merc +ellps=bessel +nadgrids=NAME").to_wkt().replace("NAME", name)


@pytest.mark.parametrize("place", ["prj", "aux.xml", "keys"])
def test_a_crs_that_names_a_path_is_refused_before_proj_opens_it(tmp_path, place):
    wkt, tiff = with_grid(str(tmp_path / "shifts.gsb")), geotiff(np.array(COSTS))
    files = {
        "prj": [("cost.asc", ascii_grid(COSTS)), ("cost.prj", wkt)],
        "aux.xml": [("cost.tif", tiff), ("cost.tif.aux.xml", f"<PAMDataset><SRS>{wkt}</SRS></PAMDataset>")],
        "keys": [geotiff(np.array(COSTS), tags=[(34737, "s", 0, f"ESRI PE String = {wkt}|")])],
    }[place]
    assert "names a file" in refusal(costs, *files).detail


@pytest.mark.parametrize("name", ["@null", "missing.gsb"])
def test_a_crs_is_measured_without_its_grid_of_shifts(name):
    board = costs(("cost.asc", ascii_grid(COSTS, yllcorner=8e6)), ("cost.prj", with_grid(name))).board
    assert board.cell_side == pytest.approx(5.3, 0.01)


@pytest.mark.parametrize("target", ["path", "socket"])
@pytest.mark.parametrize("place", ["raster", "mask", "overviews", "aux.xml", "crs", "tag"])
def test_a_disguised_file_reaches_no_path_and_no_socket(tmp_path, target, place):
    (tmp_path / "private.tif").write_bytes(geotiff(np.full((2, 3), 9, "u1")))
    with socket.create_server(("127.0.0.1", 0)) as listener, rasterio.Env(GDAL_HTTP_TIMEOUT=1):
        address = f"/vsicurl/http://127.0.0.1:{listener.getsockname()[1]}/private.tif"
        name = tmp_path / "private.tif" if target == "path" else address
        source = f"<SimpleSource><SourceFilename>{name}</SourceFilename></SimpleSource>"
        band = f'<VRTRasterBand dataType="Byte" band="1">{source}</VRTRasterBand>'
        vrt = f'<VRTDataset rasterXSize="3" rasterYSize="2">{band}</VRTDataset>'
        item = f'<MDI key="overview_file">{name}</MDI>'
        aux = f'<PAMDataset><Metadata domain="OVERVIEWS">{item}</Metadata></PAMDataset>'
        tag = f'<GDALMetadata><Item name="OVERVIEW_FILE" domain="OVERVIEWS">{name}</Item></GDALMetadata>'
        good = ("cost.tif", geotiff(np.array(COSTS)))
        files = {
            "raster": [("cost.tif", vrt)],
            "mask": [good, ("cost.tif.msk", vrt)],
            "overviews": [good, ("cost.tif.ovr", vrt)],
            "aux.xml": [good, ("cost.tif.aux.xml", aux)],
            "crs": [
                good,
                (
                    "cost.tif.aux.xml",
                    f"<PAMDataset><SRS>{str(name).removeprefix('/vsicurl/')}</SRS></PAMDataset>",
                ),
            ],
            "tag": [("cost.tif", geotiff(np.array(COSTS), tags=[(42112, "s", 0, tag)]))],
        }[place]
        if place == "overviews":
            assert costs(*files, format="geotiff").board.weights.max() == 7
        else:
            refusal(costs, *files, format="geotiff")
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


@pytest.mark.parametrize(
    ("dtype", "no_data"),
    [
        ("u1", 255),
        ("i1", -128),
        (">i2", -9999),
        ("u2", 0),
        ("u4", 2**32 - 1),
        ("f4", 0.1),
        ("f4", -3.4028235e38),
        ("f8", np.nan),
    ],
)
@pytest.mark.parametrize(
    "layout",
    [
        {},
        {"compression": "lzw", "predictor": True, "rowsperstrip": 7},
        {"tile": (16, 16), "bigtiff": True, "compression": "packbits"},
    ],
    ids=["plain", "strips", "tiles"],
)
def test_a_geotiff_of_any_type_and_layout_keeps_its_numbers_and_no_data(dtype, no_data, layout):
    chance = np.random.default_rng(3)
    numbers, is_missing = chance.integers(1, 100, (20, 35)), chance.random((20, 35)) < 0.2
    board = costs(geotiff(np.where(is_missing, no_data, numbers).astype(dtype), no_data, **layout)).board
    assert (board.kinds == 2 * is_missing).all()
    assert (board.weights == np.where(is_missing, 1, numbers)).all()


def test_a_tile_that_a_sparse_geotiff_leaves_out_is_no_data():
    tiles = iter([np.full((16, 16), 3, "i2"), None])
    data = geotiff(tiles, -5, shape=(16, 32), dtype="i2", tile=(16, 16))
    assert drawn(costs(data).board) == ["." * 16 + "@" * 16] * 16


def with_second_page(**options):
    stream = io.BytesIO()
    with tifffile.TiffWriter(stream) as tiff:
        tiff.write(np.ones((1, 2), "u1"), metadata=None)
        tiff.write(np.array([[True, False]]), metadata=None, **options)
    return stream.getvalue()


def test_a_mask_or_an_alpha_band_makes_cells_solid():
    with_alpha = geotiff(np.array([[[3, 255], [3, 0]]], "u1"), photometric="minisblack", extrasamples=[2])
    for data in (with_second_page(subfiletype=4, photometric="mask"), with_alpha):
        assert drawn(costs(data).board) == [".@"]


def test_overviews_are_skipped_and_a_second_page_is_refused():
    assert drawn(costs(with_second_page(subfiletype=1)).board) == [".."]
    assert "pages" in refusal(costs, with_second_page()).detail


def test_scale_and_offset_apply_to_all_but_no_data():
    items = (
        '<Item name="S" sample="0" role="scale">0.5</Item><Item name="O" sample="0" role="offset">3</Item>'
    )
    data = geotiff(
        np.array([[4, -2, -9]], "i2"), -9, tags=[(42112, "s", 0, f"<GDALMetadata>{items}</GDALMetadata>")]
    )
    assert (drawn(costs(data).board), costs(data).board.weights.tolist()) == (["..@"], [[5, 2, 1]])
    assert drawn(costs(data, legend={"-9": "wall"}).board) == ["..#"]


@pytest.mark.parametrize(
    ("spelling", "cell"),
    [("-3.40282e+38", np.finfo("f4").min), ("-1.#INF", -np.inf), ("1.#QNAN", np.nan), ("9,5", 9.5)],
)
def test_no_data_is_read_however_it_is_spelled(spelling, cell):
    assert drawn(costs(geotiff(np.array([[9, cell]], "f4"), spelling)).board) == [".@"]


def test_a_black_and_white_tiff_is_read_as_numbers_only_when_asked():
    data = picture([[255, 0]], "TIFF", mode="1")
    assert "picture" in refusal(read, data).detail
    assert drawn(read(data, cell_values="walkable").board) == [".#"]


def with_tag(data, code, value):
    with tifffile.TiffFile(io.BytesIO(data)) as tiff:
        at = tiff.pages.first.tags[code].valueoffset
    return data[:at] + struct.pack("<I", value) + data[at + 4 :]


def npy_header(shape):
    stream = io.BytesIO()
    np.lib.format.write_array_header_1_0(stream, {"descr": "<f8", "fortran_order": False, "shape": shape})
    return stream.getvalue()


@pytest.mark.parametrize(
    "data",
    [
        ascii_grid(COSTS, ncols=10**8),
        with_tag(geotiff(np.array(COSTS)), 256, 10**8),
        npy_header((10**6, 10**6)),
    ],
    ids=["ascii-grid", "geotiff", "npy"],
)
def test_a_raster_past_the_limit_is_refused_from_its_header(data):
    refusal(costs, data, code="too-large")


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (geotiff(np.ones((2, 2, 3), "u1"), photometric="rgb"), "3 bands"),
        (geotiff(np.ones((2, 2), "c8")), "real numbers"),
        (geotiff(np.ones((2, 2), "u1"), compression="png"), "damaged"),
        (with_tag(geotiff(np.ones((2, 2), "u1"), tile=(16, 16)), 322, 2**23), "tiles"),
        (npy(np.ones((2, 2, 2))), "2 dimensions"),
        (npy(np.ones((2, 2), [("cost", "f4")])), "must hold numbers"),
        (npy(np.ones((2, 2))) * 2, "one array"),
        (npy(np.ones((2, 2), bool)), "cell_values=walkable"),
        (npy_header((-1, -1)), "empty"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_binary_raster_that_is_no_one_grid_of_numbers_is_refused(data, words):
    assert words in refusal(costs, data).detail


class Tripwire:
    def __reduce__(self):
        return pytest.fail, ("The file was unpickled.",)


def test_a_numpy_file_is_never_unpickled():
    assert "never unpickled" in refusal(read, npy(np.array([[Tripwire()]]))).detail


def test_a_numpy_file_reads_as_its_array_does():
    array = np.asfortranarray([[1.5, np.inf, 2], [np.nan, 3, -1]])
    assert drawn(costs(npy(array)).board) == drawn(inline(array, "weights")) == [".#.", "@.#"]
    assert drawn(read(npy(array > 1.7), cell_values="walkable").board) == ["#..", "#.#"]
    assert drawn(read(npy(np.array([["S", "#", "G"]]))).board) == ["S#G"]


def test_a_grid_that_may_be_in_degrees_is_not_taken_for_metres():
    text = b"ncols 2\nnrows 1\nxllcorner 7.5\nyllcorner 46\ncellsize 0.000833\n900 920\n"
    with pytest.raises(gridroute.GridrouteError, match="prj"):
        gridroute.Board.open(io.BytesIO(text), cell_values="heights")
    assert gridroute.Board.open(io.BytesIO(text), cell_values="heights", resolution=90).resolution == 90
