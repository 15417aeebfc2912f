"""From the text that OCR found in a photo to an answer that is written there."""
