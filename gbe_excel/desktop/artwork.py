"""The two pictures, at the size that a screen or a system needs."""

from pathlib import Path

from PIL import Image


def picture(name: str, width: int) -> Image.Image:
    with Image.open(Path(__file__).with_name(f"{name}.png")) as image:
        return image.resize((width, round(width * image.height / image.width)), Image.Resampling.LANCZOS)


def save_icon(path: Path) -> Path:
    """In the format that the suffix names: .png, .ico or .icns."""
    path.parent.mkdir(parents=True, exist_ok=True)
    picture("icon", 512).save(path)
    return path
