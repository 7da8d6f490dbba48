<scene version="3.0.0">
  <default name="card" value="card.serialized"/>
  <integrator type="path"><integer name="max_depth" value="2"/></integrator>
  <sensor type="perspective">
    <float name="fov" value="40"/>
    <string name="fov_axis" value="y"/>
    <transform name="to_world"><lookat origin="0, 0, 5.5" target="0, 0, 0" up="0, 1, 0"/></transform>
    <film type="hdrfilm"><integer name="width" value="48"/><integer name="height" value="64"/><rfilter type="box"/></film>
  </sensor>
  <emitter type="envmap"><string name="filename" value="six-mitsuba.exr"/></emitter>
  <emitter type="directional"><vector name="direction" value="-1, -1, -1"/><rgb name="irradiance" value="2"/></emitter>

  <shape type="shapegroup" id="quarters">
    <shape type="serialized">
      <string name="filename" value="$card"/>
      <bsdf type="diffuse">
        <texture type="bitmap" name="reflectance"><string name="filename" value="quarters.png"/></texture>
      </bsdf>
    </shape>
  </shape>
  <shape type="instance"><ref id="quarters"/><transform name="to_world"><translate x="-1.5" y="1"/></transform></shape>
  <shape type="instance">
    <ref id="quarters"/>
    <transform name="to_world"><scale x="-1"/><translate x="1" y="1"/></transform>
  </shape>

  <shape type="serialized">
    <string name="filename" value="$card"/>
    <transform name="to_world"><translate x="-1.5" y="-0.5"/></transform>
    <bsdf type="normalmap">
      <texture type="bitmap" name="normalmap">
        <string name="filename" value="tilt.png"/><boolean name="raw" value="true"/>
      </texture>
      <bsdf type="diffuse"><rgb name="reflectance" value="0.8"/></bsdf>
    </bsdf>
  </shape>
  <shape type="rectangle">
    <transform name="to_world"><scale value="0.5"/></transform>
    <emitter type="area"><rgb name="radiance" value="0.2, 0.4, 0.8"/></emitter>
  </shape>
  <shape type="rectangle">
    <transform name="to_world"><scale value="0.5"/><rotate y="1" angle="180"/><translate x="1"/></transform>
    <emitter type="area"><rgb name="radiance" value="0.2, 0.4, 0.8"/></emitter>
  </shape>
  <shape type="sphere">
    <point name="center" x="0.5" y="-1.5" z="0"/><float name="radius" value="0.45"/><bsdf type="conductor"/>
  </shape>
</scene>
