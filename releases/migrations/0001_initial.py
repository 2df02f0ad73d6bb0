import django.core.validators
import django.db.models.deletion
import releases.models
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('annotation', '0001_initial'),
        ('corpus', '0001_initial'),
        ('studies', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='Release',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.SlugField(db_index=False, max_length=60)),
                ('version', models.CharField(max_length=20, validators=[django.core.validators.RegexValidator('^[0-9A-Za-z]+([.-][0-9A-Za-z]+)*\\Z', 'Use one such as 1.0 or 2027-03.')])),
                ('options_json', models.JSONField()),
                ('state', models.CharField(choices=[('building', 'Building'), ('stopped', 'Stopped by a leak'), ('ready', 'Ready'), ('withdrawn', 'Withdrawn')], default='building', max_length=10)),
                ('withdrawn_because', models.TextField(blank=True)),
                ('fingerprint', models.CharField(blank=True, max_length=64)),
                ('archive', models.FileField(blank=True, upload_to=releases.models.archive_path)),
                ('sha256', models.CharField(blank=True, max_length=64)),
                ('size', models.PositiveBigIntegerField(default=0)),
                ('report_json', models.JSONField(default=dict)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('job', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='studies.job')),
                ('started_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='studies.member')),
                ('study', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='releases', to='studies.study')),
            ],
        ),
        migrations.CreateModel(
            name='Pin',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('public_id', models.CharField(max_length=255)),
                ('scenario', models.CharField(max_length=255)),
                ('split', models.CharField(max_length=5)),
                ('sha256', models.CharField(max_length=64)),
                ('chat', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='pins', to='corpus.chat')),
                ('revision', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='pins', to='annotation.revision')),
                ('release', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='pins', to='releases.release')),
            ],
        ),
        migrations.CreateModel(
            name='Import',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=255)),
                ('upload', models.FileField(blank=True, upload_to=releases.models.upload_path)),
                ('format', models.CharField(blank=True, max_length=20)),
                ('annotations', models.CharField(choices=[('accepted', 'Accepted: ready to release'), ('suggestions', 'Suggestions: workers correct them'), ('gold', 'Gold: known answers that test workers, and are in no release')], default='accepted', max_length=12)),
                ('credit', models.TextField(blank=True, max_length=4000)),
                ('state', models.CharField(choices=[('reading', 'Reading'), ('previewed', 'Waiting for you'), ('storing', 'Storing'), ('done', 'Done')], default='reading', max_length=10)),
                ('writing_at', models.DateTimeField(null=True)),
                ('report_json', models.JSONField(default=dict)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('job', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='studies.job')),
                ('started_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='studies.member')),
                ('study', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='imports', to='studies.study')),
            ],
            options={
                'constraints': [models.UniqueConstraint(condition=models.Q(('writing_at__isnull', False)), fields=('study',), name='one_import_writes_at_a_time')],
            },
        ),
        migrations.CreateModel(
            name='NameList',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('title', models.CharField(max_length=255)),
                ('sha256', models.CharField(max_length=64)),
                ('size', models.PositiveIntegerField()),
                ('female', models.TextField()),
                ('male', models.TextField()),
                ('study', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='name_lists', to='studies.study')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('study', 'sha256'), name='distinct_name_lists')],
            },
        ),
        migrations.AddConstraint(
            model_name='release',
            constraint=models.UniqueConstraint(fields=('study', 'name', 'version'), name='distinct_releases'),
        ),
    ]
