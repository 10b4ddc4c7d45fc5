"""Synthetic phone photos of drawings on paper."""

from io import BytesIO

import cv2
import numpy as np
from PIL import Image


def photograph(drawing, seed, *, table=(120, 85, 55), pen=0.8, tilt=30, size=(1200, 900)):
    """JPEG bytes of a page at an angle, in uneven light, under a shadow. No `table`, no edges."""
    random = np.random.default_rng(seed)
    width, height = size
    ink = 1 - np.asarray(drawing.convert("L"), np.float32) / 255
    page = (1 - pen * ink)[..., None] * np.array([238, 234, 222], np.float32)
    if table is None:
        photo = cv2.resize(page, size)
    else:
        grain = cv2.resize(random.normal(1, 0.07, (120, 8)).astype(np.float32), size)
        photo = grain[..., None] * np.array(table, np.float32)
        warp = _camera(drawing.size, size, tilt, random)
        cv2.warpPerspective(page, warp, size, photo, borderMode=cv2.BORDER_TRANSPARENT)
    y, x = np.mgrid[-0.5 : 0.5 : height * 1j, -0.5 : 0.5 : width * 1j].astype(np.float32)
    slope, edge = random.uniform(-0.35, 0.35, 2), random.uniform(0, 2 * np.pi)
    light = 0.85 + slope[0] * x + slope[1] * y - 0.3 * (x * x + y * y)
    beyond = x * np.cos(edge) + y * np.sin(edge) - random.uniform(0.05, 0.3)
    light *= 1 - 0.35 * np.clip(beyond / random.uniform(0.005, 0.1), 0, 1)
    photo = cv2.GaussianBlur(photo * light[..., None].astype(np.float32), (0, 0), 0.8)
    photo += 4 * random.standard_normal(photo.shape, np.float32)
    Image.fromarray(photo.clip(0, 255).astype(np.uint8)).save(file := BytesIO(), "JPEG", quality=85)
    return file.getvalue()


def _camera(page_size, size, tilt, random):
    """The homography of a pinhole camera that sees the whole page."""
    corners = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], np.float32) * np.float32(page_size)
    turn, _ = cv2.Rodrigues(np.radians(random.uniform(-1, 1, 3) * (tilt, tilt / 2, tilt * 0.7)))
    points = np.c_[(corners - corners.mean(axis=0)) / max(page_size), np.zeros(4)] @ turn.T
    for distance in np.arange(0.9, 4, 0.05):
        seen = points[:, :2] / (points[:, 2:] + distance) * max(size) * 0.85
        if (np.abs(seen) < np.array(size) * 0.47).all():
            break
    return cv2.getPerspectiveTransform(corners, np.float32(seen + np.array(size) / 2))
