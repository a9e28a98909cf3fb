<class name="TdmLoader" inherits="RefCounted">
	<brief_description>Builds a map from any folder while the game runs.</brief_description>
	<description>
		Loads mods and generated levels with the same pipeline as an import. Such a map is untrusted: it runs no code, and its outputs reach only its own entities. An exported game needs the project setting [code]tdm/export_loader[/code].
	</description>
	<methods>
		<method name="cancel">
			<return type="void" />
			<description>Ends the threaded load, if there is one, with [signal finished] and [code]null[/code]. Its build stops and frees its memory in the background. Starting another load or freeing the loader stops it too.</description>
		</method>
		<method name="load_map">
			<return type="Node3D" />
			<param index="0" name="path" type="String" />
			<description>Builds the map at once and returns its [TdmMap]. If that fails it returns [code]null[/code], and [member report] says why.</description>
		</method>
		<method name="load_map_threaded">
			<return type="void" />
			<param index="0" name="path" type="String" />
			<description>Builds the map in the background, then emits [signal finished].</description>
		</method>
	</methods>
	<members>
		<member name="allowed_scenes" type="PackedStringArray" setter="" getter="">The game's scenes and other resources that a map may name, or folders of them.</member>
		<member name="milliseconds_per_frame" type="float" setter="" getter="">The time in each frame for which a threaded load makes nodes.</member>
		<member name="options" type="Dictionary" setter="" getter="">Import options by name. Those left out have their default.</member>
		<member name="progress" type="float" setter="" getter="">How far the load is, from 0 to 1.</member>
		<member name="report" type="Dictionary" setter="" getter="">The [code]problems[/code] and [code]counts[/code] of the last load.</member>
		<member name="root_folder" type="String" setter="" getter="">The folder that prefabs, images and WADs come from. If empty, it is the map's own.</member>
	</members>
	<signals>
		<signal name="finished">
			<param index="0" name="map" type="Node3D" />
			<description>A threaded load has ended. [param map] is [code]null[/code] if it failed or was cancelled.</description>
		</signal>
	</signals>
</class>
