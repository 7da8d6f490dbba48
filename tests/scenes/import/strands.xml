<scene version="3.0.0">
  <shape type="bsplinecurve"><string name="filename" value="cards.curves"/></shape>
</scene>
